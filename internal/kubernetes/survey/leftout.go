package survey

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/drift"
	"github.com/purlin-iac/purlin/internal/kubernetes/inventory"
	"github.com/purlin-iac/purlin/internal/kubernetes/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

const (
	releaseAnnotation          = "meta.helm.sh/release-name"
	releaseNamespaceAnnotation = "meta.helm.sh/release-namespace"
	hookAnnotation             = "helm.sh/hook"
	tokenAnnotation            = "kubernetes.io/service-account.name"
)

// surroundings is what must be known of a namespace to judge one of its objects.
type surroundings struct {
	releases       map[string]bool // those that Helm has a record of
	releasesHidden bool            // the records could not be listed
	// claimSets names the StatefulSet for each name of a claim, less its ordinal.
	claimSets map[string]string
}

// recordedRelease returns the release whose record a Secret or a ConfigMap is, or "".
func recordedRelease(metadata value.Value) string {
	isRecord := strings.HasPrefix(metadata.Get("name").Text(), "sh.helm.release.") && metadata.Get("labels", "owner").Text() == "helm"
	if !isRecord {
		return ""
	}
	return metadata.Get("labels", "name").Text()
}

func (s *surroundings) noteReleases(secrets list) {
	s.releases, s.releasesHidden = map[string]bool{}, secrets.err != nil
	for _, metadata := range secrets.items {
		if name := recordedRelease(metadata); name != "" && metadata.Get("labels", "status").Text() != "uninstalled" {
			s.releases[name] = true
		}
	}
}

// releaseNames returns the namespace's releases. Without Helm's records, the objects' marks tell.
func (s *surroundings) releaseNames(lists []list, namespace string) []string {
	names := maps.Clone(s.releases)
	for _, l := range lists {
		for _, metadata := range l.items {
			if s.releasesHidden && metadata.Get("annotations", releaseNamespaceAnnotation).Text() == namespace {
				names[metadata.Get("annotations", releaseAnnotation).Text()] = true
			}
		}
	}
	delete(names, "")
	return slices.Sorted(maps.Keys(names))
}

func (s *surroundings) noteClaimTemplates(set value.Value) {
	if s.claimSets == nil {
		s.claimSets = map[string]string{}
	}
	name := set.Get("metadata", "name").Text()
	for _, template := range set.Get("spec", "volumeClaimTemplates").Items() {
		s.claimSets[template.Get("metadata", "name").Text()+"-"+name+"-"] = name
	}
}

// whyLeftOut returns "" for an object that people made.
func (s *surroundings) whyLeftOut(kind inventory.Kind, metadata value.Value) string {
	object := inventory.Describe(kind.APIVersion, kind.Name, metadata)
	claimSet := s.claimSets[strings.TrimRight(object.Name, "0123456789")]
	switch {
	case object.Terminating:
		return "it is being deleted"
	case len(object.Owners) > 0:
		return fmt.Sprintf("%s %q owns it", object.Owners[0].Kind, object.Owners[0].Name)
	case slices.Contains(quirks.Of(kind.Group(), kind.Name).InEveryNamespace, object.Name):
		return "the cluster makes it in every namespace"
	case kind == secretKind && !metadata.Get("annotations", tokenAnnotation).IsNull():
		return "it is a service account's token"
	case kind.Name == inventory.ClaimKind && claimSet != "":
		return fmt.Sprintf("it is a claim of StatefulSet %q", claimSet)
	}
	if reason := s.whyHelms(metadata); reason != "" {
		return reason
	}
	if controller := drift.ControllerOf(value.Object{"metadata": metadata}.Value()); controller != "" {
		return controller + " made it"
	}
	return ""
}

// whyHelms passes over an object whose release Helm has forgotten, since nothing else stands for that.
func (s *surroundings) whyHelms(metadata value.Value) string {
	annotations := metadata.Get("annotations")
	release, home := annotations.Get(releaseAnnotation).Text(), annotations.Get(releaseNamespaceAnnotation).Text()
	switch {
	case recordedRelease(metadata) != "":
		return "it is Helm's record of a release"
	case !annotations.Get(hookAnnotation).IsNull():
		return "it is a chart's hook"
	case release == "":
		return ""
	case s.releases[release], s.releasesHidden, home != metadata.Get("namespace").Text():
		return fmt.Sprintf("it is part of the Helm release %s/%s", home, release)
	}
	return ""
}
