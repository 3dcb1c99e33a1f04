"""What all visitors share: the job queue, the memory budget and the runs of the samples."""
