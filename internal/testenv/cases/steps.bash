# Functions for a case's `# then:` steps.

# own NAMESPACE CHILD OWNER [controller] [block] appends a reference to a live owner.
own() {
  local flags=" ${*:4} " controller=false block=false owner others
  if [[ $flags == *" controller "* ]]; then controller=true; fi
  if [[ $flags == *" block "* ]]; then block=true; fi
  owner=$(kubectl -n "$1" get "$3" -o go-template='"apiVersion":"{{.apiVersion}}","kind":"{{.kind}}","name":"{{.metadata.name}}","uid":"{{.metadata.uid}}"')
  others=$(kubectl -n "$1" get "$2" -o jsonpath='{.metadata.ownerReferences}' | sed 's/^\[//; s/]$/,/')
  kubectl -n "$1" patch "$2" --type merge \
    -p "{\"metadata\":{\"ownerReferences\":[$others{$owner,\"controller\":$controller,\"blockOwnerDeletion\":$block}]}}"
}
