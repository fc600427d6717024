package program

import (
	"context"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest/files"
	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// parse reads a program's manifests. It reports the first problem of each file.
func (s *session) parse(ctx context.Context, request *wire.Parse) *wire.Found {
	objects, problems := files.Read(ctx, files.Request{
		Dir: request.Dir, Kustomization: request.Kustomization, Files: request.Files, TextName: request.TextName, Text: request.Text,
	})
	found := &wire.Found{Call: request.Call}
	for _, err := range problems {
		problem := diag.Parts(err)
		found.Problems = append(found.Problems, &wire.Problem{Source: problem.Source, Cause: problem.Cause.Error(), Next: problem.Next})
	}
	if len(problems) > 0 {
		return found
	}
	for _, object := range objects {
		if tree := object.Fields.Value(); tree.HasSecret() {
			s.monitor.Conceal(tree) // a Transform might print it
		}
		if request.Unseen {
			object.Fields = s.bulk.keepBack(object.Fields)
		}
		found.Documents = append(found.Documents, wire.Document{Source: object.Source, Object: object.Fields})
	}
	return found
}
