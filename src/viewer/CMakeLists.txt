raykiln_folder(viewer USES render display io)
