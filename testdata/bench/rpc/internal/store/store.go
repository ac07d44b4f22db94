// Package store uses two clients that Smithy generated.
package store

import (
	"bytes"
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// Put stores a copy, once its table is there.
func Put(ctx context.Context, settings aws.Config, key string, content []byte) error {
	_, err := dynamodb.NewFromConfig(settings).DescribeTable(ctx, &dynamodb.DescribeTableInput{TableName: aws.String("copies")})
	if err == nil {
		_, err = s3.NewFromConfig(settings).PutObject(ctx, &s3.PutObjectInput{Bucket: aws.String("copies"), Key: &key, Body: bytes.NewReader(content)})
	}
	return err
}
