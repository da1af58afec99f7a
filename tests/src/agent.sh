# Serves the tests from inside the guest. BusyBox's shell runs it, since starting any other program
# is slow on an emulated processor.
#
# A request is "screen" or a script in base64. The reply is "STATUS BASE64-OUTPUT". One line each.
exec 3<>"$(echo /dev/vport*p1)"
echo ready >&3
while read -r request <&3; do
  if [ "$request" = screen ]; then
    echo "0 $(base64 -w0 /dev/vcsa)" >&3
    continue
  fi
  echo "$request" | base64 -d >/run/rig.sh
  rm -f /run/rig.out # a background job may still be writing to the last one
  HOME=/root setsid /bin/bash /run/rig.sh </dev/null >/run/rig.out 2>&1 3>&-
  echo "$? $(base64 -w0 /run/rig.out)" >&3
done
