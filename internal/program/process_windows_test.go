package program

import "testing"

const killedMessage = "exited with status 1"

func testDiesWithParent(t *testing.T, _ *Binary) {
	t.Skip("the test watches the program through a FIFO")
}
