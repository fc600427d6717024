package doctor

import (
	"context"
	"strings"

	"github.com/purlin-iac/purlin/internal/conda"
)

// checkTools looks for the outside programs that the project's own calls for. A missing one is a note, since a run installs it.
func (e *exam) checkTools(ctx context.Context) (findings []Finding) {
	if e.w == nil {
		return nil
	}
	listed, _ := e.program() // other checks report what cannot be read
	for _, use := range []struct {
		call string
		tool conda.Program
	}{{".NewChart(", conda.Helm()}, {".NewKustomization(", conda.Kustomize()}} {
		if !strings.Contains(listed.source, use.call) {
			continue
		}
		path, err := use.tool.Locate(ctx, conda.LocateOptions{Getenv: e.Getenv, NoInstall: true})
		finding := ok("runs will use %s", path)
		if err != nil {
			finding = note("it is not installed, so the first run will try to fetch it", "have it, or micromamba, mamba or conda, on the PATH")
		}
		finding.Check = use.tool.Name
		findings = append(findings, finding)
	}
	return findings
}
