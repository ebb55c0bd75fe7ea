raykiln_tests(docs raykiln_app)
add_dependencies(test-docs raykiln raykiln-bench raykiln-bench-deform)
