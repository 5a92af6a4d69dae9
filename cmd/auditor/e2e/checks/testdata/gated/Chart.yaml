apiVersion: v2
name: gated
version: 0.1.0
