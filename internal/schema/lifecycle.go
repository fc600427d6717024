package schema

// Lifecycle says how a Google type is managed. The empty one is plain create,
// get, update and delete.
type Lifecycle string

// These add to a plain type, whose REST is complete.
const (
	Media   Lifecycle = "media"   // its content is uploaded with it
	Issued  Lifecycle = "issued"  // only the reply to its create holds its secret
	Cluster Lifecycle = "cluster" // it has a kubeconfig

	Singleton    Lifecycle = "singleton" // always there: its Create is its update
	Listed       Lifecycle = "listed"    // its Get is virtual, and its list shows it
	PartOfParent Lifecycle = "part"      // REST.Part has its real calls
)

// These have no REST.Create, and each variable of their SelfPath is an argument,
// unless the server picks it.
const (
	IAMMember  Lifecycle = "iamMember"  // one grant in the policy of what SelfPath names
	IAMBinding Lifecycle = "iamBinding" // all grants of one role in that policy
	IAMPolicy  Lifecycle = "iamPolicy"  // the whole policy
	Service    Lifecycle = "service"    // always there, and turned on or off
	Version    Lifecycle = "version"    // a secret payload that is added to its parent
	ReadOnly   Lifecycle = "readOnly"   // it can only be looked up
	Generated  Lifecycle = "generated"  // Write makes it or returns it, and there is no Get
)

// IsIAM reports whether the type is all or part of an IAM policy.
func (l Lifecycle) IsIAM() bool { return l == IAMMember || l == IAMBinding || l == IAMPolicy }

// MayHoldData is false if Purlin deletes no object for the type.
func (l Lifecycle) MayHoldData() bool {
	switch l {
	case ReadOnly, Singleton, Generated, DataSource, ProviderSettings:
		return false
	}
	return !l.IsIAM()
}

// calls returns the methods that a type cannot do without, and false if the lifecycle is unknown.
func (r *Resource) calls() ([]string, bool) {
	switch r.Lifecycle {
	case Generated:
		return []string{r.REST.Write}, true
	case Listed:
		return []string{r.REST.Get, r.REST.Create, r.REST.List}, true
	case PartOfParent:
		return append(r.REST.Methods(), r.REST.Get, r.REST.Create), r.REST.Part != nil
	case "", Media, Issued, Cluster, Singleton:
		return []string{r.REST.Get, r.REST.Create}, true
	case IAMMember, IAMBinding, IAMPolicy:
		return []string{r.REST.Get, r.REST.Write}, true
	case Service, Version:
		return []string{r.REST.Get, r.REST.Write, r.REST.Delete}, true
	}
	return []string{r.REST.Get}, r.Lifecycle == ReadOnly
}
