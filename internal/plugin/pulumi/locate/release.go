package locate

import (
	"context"
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
)

func (f Finder) findRelease(_ context.Context, want Request) (Found, error) {
	if folder, version := installed(resource, want); folder != "" {
		want.Version = version
		return inFolder(folder, resource, want)
	}
	return Found{}, &diag.Error{
		Cause: fmt.Errorf("plugin %s is not installed", want),
		Next:  "run `pulumi plugin install resource " + want.String() + "`",
	}
}
