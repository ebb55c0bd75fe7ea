raykiln_tests(jobs raykiln_jobs)
