//go:build !unix

package sqlite

// mayWrite leaves it to the file's read-only mark, and to the write itself.
func mayWrite(string) bool { return true }
