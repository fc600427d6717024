package registry

import "path/filepath"

// Library is a Go module whose schemas and rule files count beside a project's own.
type Library struct {
	Module string
	Dir    string
}

// LibraryFolders returns a folder of each of the project's libraries, which need not exist.
func (p Project) LibraryFolders(folder string) (dirs []string, err error) {
	if p.Libraries == nil {
		return nil, nil
	}
	libraries, err := p.Libraries()
	for _, library := range libraries {
		dirs = append(dirs, filepath.Join(library.Dir, folder))
	}
	return dirs, err
}
