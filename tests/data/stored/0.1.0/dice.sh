case $(($1 % $2)) in
0) echo '{"error": "off the table"}' ;;
1) echo '{"metrics": {"roll": null}}' ;;
*) echo "{\"metrics\": {\"roll\": $(($1 % $2))}}" ;;
esac
