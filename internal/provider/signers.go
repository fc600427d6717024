package provider

import (
	"context"
	"sync"
)

// Signer returns the value of a call's Authorization header.
type Signer func(context.Context) (string, error)

type signers struct{ sync.Map }

func signersOf(r *Run) *signers { return Shared(r, func() *signers { return new(signers) }) }

// Lend offers a provider's identity to the others of its run, for a server that it manages. Access is the
// text that leads to that server, such as the kubeconfig of a cluster, so no other server gets the token.
func Lend(r *Run, access string, sign Signer) { signersOf(r).Store(access, sign) }

// Borrow returns what was lent for exactly that text, or nil.
func Borrow(r *Run, access string) Signer {
	lent, _ := signersOf(r).Load(access)
	sign, _ := lent.(Signer)
	return sign
}
