# Any image with Go, a shell and CA certificates will do as the builder.
ARG BUILDER=golang:1.26

# Go cross-compiles, so this stage runs natively whatever the target.
FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
# If empty, the chart's appVersion, which is also the tag that the chart looks for.
ARG VERSION
RUN version="${VERSION:-$(sed -n 's/^appVersion: *"\(.*\)"$/\1/p' charts/auditor/Chart.yaml)}" && \
    CGO_ENABLED=0 GOOS=linux GOARCH="$TARGETARCH" go build -trimpath \
      -ldflags "-s -w -X auditor/cmd/auditor/internal/cli.version=$version" \
      -o /rootfs/usr/local/bin/auditor ./cmd/auditor && \
    mkdir -p /rootfs/etc/ssl/certs && \
    cp /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs/ && \
    mkdir -m 1777 /rootfs/tmp

FROM scratch
LABEL org.opencontainers.image.title="auditor" \
      org.opencontainers.image.description="Finds what a Kubernetes cluster's garbage collector and deployers leave behind"
COPY --from=build /rootfs/ /
ENV PATH=/usr/local/bin HOME=/tmp
# A number, since the kubelet cannot tell whether a name is root.
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/auditor"]
CMD ["--help"]
