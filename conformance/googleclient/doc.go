// Package googleclient checks the emulator with Google's own Go client, which shares
// no code and no schema reader with Purlin. It holds tests only. The client packages
// take minutes to compile, which is why they are outside the main module.
package googleclient
