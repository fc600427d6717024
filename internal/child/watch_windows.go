package child

import "os"

// Watch has nothing to do here: the job that Confine makes ends with this process.
func Watch(*os.Process) (release func()) { return func() {} }
