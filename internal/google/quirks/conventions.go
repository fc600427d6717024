package quirks

import (
	"cmp"
	_ "embed" // for conventions.yaml
	"sync"

	"github.com/purlin-iac/purlin/internal/textfile"
)

//go:embed conventions.yaml
var conventionsFile []byte

// Conventions are the names and words that most APIs share. conventions.yaml explains each key.
type Conventions struct {
	LinkFields          []string          `yaml:"linkFields"`
	CollectionAliases   map[string]string `yaml:"collectionAliases"`
	IncarnationFields   []string          `yaml:"incarnationFields"`
	ProjectFields       []string          `yaml:"projectFields"`
	UnspecifiedSuffixes []string          `yaml:"unspecifiedSuffixes"`
	DefaultWords        []string          `yaml:"defaultWords"`
	FullViews           []string          `yaml:"fullViews"`
	MaskFields          []string          `yaml:"maskFields"`
	RepeatSuffixes      []string          `yaml:"repeatSuffixes"`
	OperationTargets    Paths             `yaml:"operationTargets"`
	OperationDone       []string          `yaml:"operationDone"`
	OperationMessages   []string          `yaml:"operationMessages"`
	FreeLabels          []string          `yaml:"freeLabels"`
	UserLabels          []string          `yaml:"userLabels"`
	NamePattern         string            `yaml:"namePattern"`
	DeploymentTarget    string            `yaml:"deploymentTarget"`
}

var builtInConventions = sync.OnceValue(func() Conventions {
	var c Conventions
	if err := textfile.DecodeYAML("conventions.yaml", conventionsFile, &c); err != nil {
		panic(err) // the file is part of the binary, and every test of the provider reads it
	}
	return c
})

// OrBuiltIn fills in the keys that no rule file has set.
func (c Conventions) OrBuiltIn() Conventions { return builtInConventions().extend(c) }

// extend returns c with each key that more sets replaced whole. An empty list turns a convention off.
func (c Conventions) extend(more Conventions) Conventions {
	c.LinkFields = replaced(c.LinkFields, more.LinkFields)
	c.IncarnationFields = replaced(c.IncarnationFields, more.IncarnationFields)
	c.ProjectFields = replaced(c.ProjectFields, more.ProjectFields)
	c.UnspecifiedSuffixes = replaced(c.UnspecifiedSuffixes, more.UnspecifiedSuffixes)
	c.DefaultWords = replaced(c.DefaultWords, more.DefaultWords)
	c.FullViews = replaced(c.FullViews, more.FullViews)
	c.MaskFields = replaced(c.MaskFields, more.MaskFields)
	c.RepeatSuffixes = replaced(c.RepeatSuffixes, more.RepeatSuffixes)
	c.OperationTargets = replaced(c.OperationTargets, more.OperationTargets)
	c.OperationDone = replaced(c.OperationDone, more.OperationDone)
	c.OperationMessages = replaced(c.OperationMessages, more.OperationMessages)
	c.FreeLabels = replaced(c.FreeLabels, more.FreeLabels)
	c.UserLabels = replaced(c.UserLabels, more.UserLabels)
	c.DeploymentTarget = cmp.Or(more.DeploymentTarget, c.DeploymentTarget)
	c.NamePattern = cmp.Or(more.NamePattern, c.NamePattern)
	if more.CollectionAliases != nil {
		c.CollectionAliases = more.CollectionAliases
	}
	return c
}

func replaced[List ~[]E, E any](base, override List) List {
	if override != nil {
		return override
	}
	return base
}
