package ort

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void trim(void) { malloc_trim(0); }
#else
static void trim(void) {}
#endif
*/
import "C"

// trimHeap gives freed C memory back to the system. Loading a graph copies its
// weights, and glibc would keep the spent copies for the life of the worker.
func trimHeap() { C.trim() }
