package postgrestest

import (
	"errors"
	"os/exec"
)

func confine(*exec.Cmd, string) error {
	return errors.New("the test server needs a Unix system")
}
