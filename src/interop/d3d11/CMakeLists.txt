# It calls only the methods of the program's own objects, and so links no library of Direct3D's.
raykiln_folder(d3d11 USES compute)
