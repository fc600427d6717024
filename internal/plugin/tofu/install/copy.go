package install

import (
	"fmt"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/pinfile"
)

// CopyPin gives the project in one folder another's pin of a provider, unless it has its own. It warns if that is of another version.
func CopyPin(from, to string, address Address) (warnings []string, err error) {
	theirs, err := readLock(Options{Project: from})
	if err != nil {
		return nil, err
	}
	ours, err := readLock(Options{Project: to})
	if err != nil {
		return nil, err
	}
	wanted, present := theirs.find(address), ours.find(address)
	switch {
	case wanted.Version == "", wanted.Version == present.Version:
		return nil, nil
	case present.Version != "":
		return []string{fmt.Sprintf("the resources were managed with %s %s, and their new project keeps its pin of %s",
			address, wanted.Version, present.Version)}, nil
	}
	ours.put(wanted)
	return nil, pinfile.Write(filepath.Join(to, LockFile), ours)
}
