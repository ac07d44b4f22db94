//go:build !unix

package main

import "os"

func peakMemory(*os.ProcessState) float64 { return 0 }
