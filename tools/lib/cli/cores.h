// The processors that a tool may use.
#pragma once

// Lowers the number of threads to the control group's quota, unless OMP_NUM_THREADS sets it.
void cores_heed_quota(void);

// Under OMP_PROC_BIND, libgomp pins a program to one core as it loads, and the next program would
// take that core for all there are. So this goes before every exec.
void cores_unpin(void);
