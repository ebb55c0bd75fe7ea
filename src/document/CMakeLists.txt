raykiln_folder(document USES scene compute)
