//go:build !unix

package main

func suspendParent() {}
