// Package purlin is what a Purlin program is written with. A program declares
// resources, through the packages that `purlin add` generates, in a function that it
// passes to [Run]:
//
//	func main() {
//		purlin.Run(func(ctx *purlin.Context) error {
//			network := purlin.Must(compute.NewNetwork(ctx, "main", &compute.NetworkArgs{
//				AutoCreateSubnetworks: purlin.Bool(false),
//			}))
//			ctx.Export("network", network.SelfLink)
//			return nil
//		})
//	}
//
// Every argument is an [Input]: a literal such as [String], or an [Output] of another
// resource, which also orders the two. [Apply], [Sprintf] and their kin compute new
// Outputs. An [Option] says how a resource is to be treated.
//
// Declaring never blocks, and nothing is changed until the function has returned nil.
// A program runs once for the plan and again for the apply, and must declare the same
// both times: take random values from [NewRandomID] and [NewRandomPassword].
//
// # Compatibility
//
// This package, binding, kube, auto and purlintest never change incompatibly. A later
// release may add names, methods and struct fields, so name the fields in a struct
// literal. [Context], [Output] and [Option] are opaque: the internal types that they are
// defined by are no part of that promise, and no program needs them.
package purlin
