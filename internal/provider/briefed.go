package provider

// Briefed is a Provider whose resources can overlap, so that it must know all of
// a stack's to judge one.
type Briefed interface {
	// Brief is told of each object in state before anything is planned. It does no I/O.
	Brief(Stored)
}
