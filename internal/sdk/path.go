package sdk

import (
	"errors"
	"fmt"

	"github.com/purlin-iac/purlin/internal/value"
)

// At returns the output of r at a field path. It is absent if there is none.
func At(r *Resource, text string) Output {
	path, err := ExactPath(text)
	var top Output
	if r == nil {
		err = errors.New("the resource is nil, or no constructor returned it")
	} else if err == nil {
		top = r.Output(path.Top())
	}
	return combine(func(args []cell) (cell, error) {
		if err != nil {
			return cell{}, err
		}
		return args[0].part(args[0].value.At(path[1:])), nil
	}, top)
}

// ExactPath reads a path that names one field.
func ExactPath(text string) (value.Path, error) {
	path, err := value.ParsePath(text)
	if err != nil {
		return nil, err
	}
	exact := path.Top() != ""
	for _, step := range path {
		exact = exact && step != value.Any()
	}
	if !exact {
		return nil, fmt.Errorf("the path %q must start with a field's name, and have no wildcard", text)
	}
	return path, nil
}
