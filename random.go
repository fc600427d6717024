package purlin

import (
	"github.com/purlin-iac/purlin/internal/sdk"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// RandomID is random bytes that are drawn once and kept in state.
type RandomID struct {
	ResourceBase
	// Hex is the bytes in lower-case hexadecimal.
	Hex        Output[string]            `purlin:"hex"`
	ByteLength Output[int64]             `purlin:"byteLength"`
	Keepers    Output[map[string]string] `purlin:"keepers"`
}

// RandomIDArgs describe a [RandomID]. A change to any of them draws a new one.
type RandomIDArgs struct {
	// ByteLength defaults to 4.
	ByteLength Input[int64] `purlin:"byteLength"`
	// Keepers are any values whose change should draw a new id.
	Keepers Input[map[string]string] `purlin:"keepers"`
}

// NewRandomID declares a random id. Args may be nil.
func NewRandomID(ctx *Context, name string, args *RandomIDArgs, opts ...Option) (*RandomID, error) {
	return declare[RandomID](ctx, sdk.Declaration{Kind: wire.Managed, Token: "purlin:random:Id", Name: name, Args: args}, opts)
}

// RandomPassword is a password that is drawn once and kept, encrypted, in state.
type RandomPassword struct {
	ResourceBase
	// Result is the password. It is secret.
	Result  Output[string]            `purlin:"result"`
	Length  Output[int64]             `purlin:"length"`
	Special Output[bool]              `purlin:"special"`
	Keepers Output[map[string]string] `purlin:"keepers"`
}

// RandomPasswordArgs describe a [RandomPassword]. A change to any of them draws a new one.
type RandomPasswordArgs struct {
	// Length defaults to 32.
	Length Input[int64] `purlin:"length"`
	// Special adds punctuation to the letters and digits.
	Special Input[bool] `purlin:"special"`
	// Keepers are any values whose change should draw a new password.
	Keepers Input[map[string]string] `purlin:"keepers"`
}

// NewRandomPassword declares a random password. Args may be nil.
func NewRandomPassword(ctx *Context, name string, args *RandomPasswordArgs, opts ...Option) (*RandomPassword, error) {
	return declare[RandomPassword](ctx, sdk.Declaration{Kind: wire.Managed, Token: "purlin:random:Password", Name: name, Args: args}, opts)
}
