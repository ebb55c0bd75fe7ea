if(RAYKILN_PYTHON)
  add_test(NAME python COMMAND env PYTHONPATH=${PROJECT_BINARY_DIR}/python PATH=${PROJECT_BINARY_DIR}:/usr/bin:/bin
           ${RAYKILN_PYTHON} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
endif()
