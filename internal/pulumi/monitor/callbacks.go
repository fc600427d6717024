package monitor

import (
	"context"
	"errors"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/purlin-iac/purlin/internal/provider/dialect"
)

// callbacks calls the functions that a program or a plugin serves.
type callbacks struct {
	mu       sync.Mutex
	byTarget map[string]*grpc.ClientConn
}

func (c *callbacks) call(ctx context.Context, callback *pulumirpc.Callback, request, response proto.Message) error {
	conn, err := c.dial(callback.GetTarget())
	if err != nil {
		return err
	}
	encoded, err := proto.Marshal(request)
	if err != nil {
		return err
	}
	client := pulumirpc.NewCallbacksClient(conn)
	reply, err := client.Invoke(ctx, &pulumirpc.CallbackInvokeRequest{Token: callback.GetToken(), Request: encoded})
	if err != nil {
		return errors.New(withoutColors(status.Convert(err).Message()))
	}
	return proto.Unmarshal(reply.GetResponse(), response)
}

func (c *callbacks) dial(target string) (*grpc.ClientConn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn := c.byTarget[target]; conn != nil {
		return conn, nil
	}
	if target == "" {
		return nil, errors.New("the SDK gave no address for it")
	}
	conn, err := grpc.NewClient(target, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(dialect.MaxMessage)))
	if err != nil {
		return nil, err
	}
	if c.byTarget == nil {
		c.byTarget = map[string]*grpc.ClientConn{}
	}
	c.byTarget[target] = conn
	return conn, nil
}

func (c *callbacks) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, conn := range c.byTarget {
		_ = conn.Close()
	}
}
