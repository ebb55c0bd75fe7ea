raykiln_folder(bvh USES core)
