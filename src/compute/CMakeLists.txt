option(RAYKILN_CUDA "Build the CUDA back end if the toolkit's headers are found" ON)

find_package(OpenCL REQUIRED)
# Only headers are needed: the driver and NVRTC are opened at run time.
find_path(RAYKILN_CUDA_INCLUDE nvrtc.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda /opt/cuda
          PATH_SUFFIXES include nvidia/cu13/include)

if(RAYKILN_CUDA AND EXISTS ${RAYKILN_CUDA_INCLUDE}/cuda.h)
  set(RAYKILN_HAS_CUDA ON CACHE INTERNAL "")
  set(left_out "^cuda/omitted")
else()
  message(STATUS "Building without CUDA")
  set(RAYKILN_HAS_CUDA OFF CACHE INTERNAL "")
  set(left_out "^cuda/(api|compiler|device|memory|program|sharing)")
endif()

raykiln_folder(compute USES core PRIVATE OpenCL::OpenCL EXCLUDE ${left_out})
target_compile_definitions(raykiln_compute PRIVATE CL_TARGET_OPENCL_VERSION=120)
if(RAYKILN_HAS_CUDA)
  target_include_directories(raykiln_compute SYSTEM PRIVATE ${RAYKILN_CUDA_INCLUDE})
endif()
