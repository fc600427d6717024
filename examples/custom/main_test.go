package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"
)

func TestAnEditedFileIsPutRight(t *testing.T) {
	stack := purlintest.New(t, purlintest.Options{})
	stack.Config["dir"] = t.TempDir()
	path := filepath.Join(stack.Config["dir"], "app.env")
	stack.Up(program).Want(purlintest.Actions{"*": auto.Create})
	if size := purlintest.Output[int](stack, "size"); size != len("PASSWORD=\n")+32 {
		t.Errorf("the file has %d bytes", size)
	}

	if err := os.WriteFile(path, []byte("edited"), 0o600); err != nil {
		t.Fatal(err)
	}
	stack.Up(program).Want(purlintest.Actions{"env": auto.Update})
	stack.Preview(program).Want(nil)

	stack.Destroy()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file outlived its stack")
	}
}
