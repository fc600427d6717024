package helm

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
)

// PostRenderer is a program that reads a chart's manifests, and prints those to install. It sees no hook and nothing of crds/.
type PostRenderer struct {
	// Command is the program and its arguments. It runs in Dir.
	Command []string
	Dir     string
}

// postRender gives the program the text that the templates made, since many only search and replace.
func (h *Helm) postRender(ctx context.Context, p PostRenderer, output []byte) ([]manifest.Object, error) {
	var input bytes.Buffer
	documents := documentsIn(output)
	for _, name := range slices.Sorted(maps.Keys(documents)) {
		for _, document := range documents[name] {
			objects, err := manifest.Parse(name, []byte(document))
			if err != nil {
				return nil, err
			}
			if len(objects) > 0 && !isHook(objects[0]) {
				fmt.Fprintf(&input, "---\n# Source: %s\n%s", name, document)
			}
		}
	}
	printed, err := run(ctx, p.Command[0], p.Dir, conda.Inherit(h.getenv), input.Bytes(), p.Command[1:])
	if err != nil {
		return nil, fmt.Errorf("the post-renderer %s failed: %w", p.Command[0], err)
	}
	objects, err := manifest.Parse("the post-renderer's output", printed)
	if err == nil && len(objects) == 0 && input.Len() > 0 { // all would be deleted
		err = fmt.Errorf("the post-renderer %s printed no object", p.Command[0])
	}
	return objects, err
}
