raykiln_folder(process USES core platform_program)
