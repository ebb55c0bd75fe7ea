raykiln_folder(scene USES core)
