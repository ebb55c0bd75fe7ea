raykiln_folder(render USES compute scene bvh)
