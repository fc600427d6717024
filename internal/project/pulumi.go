package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// loadPulumi returns the Pulumi project in dir, or nil. Of its file only the name and what is harmless are read here.
func loadPulumi(dir string) (*Project, error) {
	for _, name := range []string{"Pulumi.yaml", "Pulumi.yml"} {
		path := filepath.Join(dir, name)
		data, err := textfile.Read(path, maxFileSize)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var header struct {
			Name     string
			Harmless []string
			Others   map[string]yaml.Node `yaml:",inline"`
		}
		if err == nil {
			err = textfile.DecodeYAML(path, data, &header)
		}
		if err == nil {
			err = checkName(path, header.Name)
		}
		if err != nil {
			return nil, err
		}
		return &Project{Dir: dir, Name: header.Name, PulumiFile: path, PulumiOnly: true, Harmless: header.Harmless}, nil
	}
	return nil, nil
}

// FindOwn is Find for a command that writes Go code into the project.
func FindOwn(dir string) (*Project, error) {
	p, err := Find(dir)
	if err != nil {
		return nil, err
	}
	return p, p.CheckOwn()
}

// CheckOwn fails unless the project's program is on Purlin's SDK.
func (p *Project) CheckOwn() error {
	if !p.PulumiOnly {
		return nil
	}
	return &diag.Error{Source: p.PulumiFile,
		Cause: errors.New("this command writes code for Purlin's SDK, and the program here is on Pulumi's; nothing was changed"),
		Next:  fmt.Sprintf("to rewrite it, add a %s with the line `name: %s`, then run `purlin sdk`", FileName, p.Name)}
}
