package terraform

import (
	"fmt"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// namesCluster reports whether the user has said which cluster a block is for. Otherwise it is just the one that is current.
func (s settings) namesCluster(block Provider) bool {
	for _, name := range []string{"context", "kubeconfig"} {
		if !s.cluster[block][name].IsNull() || block.isDefault() && !s.stack[schema.Kubernetes+":"+name].IsNull() {
			return true
		}
	}
	return false
}

// checkUID returns a check that an object is the state's, and not its namesake in another cluster. It is nil if the state cannot tell.
func checkUID(instance *Instance) func(value.Object) error {
	uid := instance.Attributes["metadata"].At(value.Path{value.Index(0), value.Key("uid")}).Text()
	if uid == "" {
		return nil
	}
	return func(outputs value.Object) error {
		if live := outputs.Get("metadata", "uid").Text(); live == "" || live == uid {
			return nil
		}
		return fmt.Errorf("the cluster's object of that name has another uid, so this may be the wrong cluster; name the right one with --set %s",
			diag.ShellWord(instance.Provider.label()+":context=NAME"))
	}
}
