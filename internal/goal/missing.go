package goal

import "errors"

// ErrNotFound is what an error from Monitor.Lookup wraps when there is no such object,
// so that a program can branch on it.
var ErrNotFound = errors.New("nothing exists")
