package monitor

import (
	"context"
	"fmt"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/pulumi/policy"
)

// novelties tells, once each, of the fields and methods that a newer SDK uses and Purlin does not know.
// They are not refused, since most only say what the SDK accepts. A resource's options are: see checkOptions.
type novelties struct {
	engine goal.Monitor
	told   sync.Map
}

func (n *novelties) tell(what string) {
	if _, again := n.told.LoadOrStore(what, true); !again {
		n.engine.Print(fmt.Sprintf("warning: the program's SDK is newer than Pulumi %s, and Purlin does not act on %s; "+
			"update Purlin, or use an SDK of that version", policy.Version, what))
	}
}

func (n *novelties) intercept(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if message, ok := req.(proto.Message); ok {
		n.inspect(message.ProtoReflect())
	}
	return handle(ctx, req)
}

func (n *novelties) inspect(message protoreflect.Message) {
	if message.Descriptor().ParentFile().Package() != "pulumirpc" { // the user's values
		return
	}
	if _, checked := message.Interface().(*pulumirpc.RegisterResourceRequest); !checked {
		for _, number := range unknownFields(message.Interface()) {
			n.tell(fmt.Sprintf("field %d of its %s", number, message.Descriptor().Name()))
		}
	}
	message.Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case field.Message() == nil, field.IsMap():
		case field.IsList():
			for i := range v.List().Len() {
				n.inspect(v.List().Get(i).Message())
			}
		default:
			n.inspect(v.Message())
		}
		return true
	})
}

func (n *novelties) unknownMethod(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	n.tell("its call of " + method)
	return status.Errorf(codes.Unimplemented, "Purlin does not know %s", method)
}
