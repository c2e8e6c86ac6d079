case $(($1 % 3)) in
0) echo '{"metrics": {"gold": 0, "rarity": "common"}}' ;;
1) echo '{"metrics": {"gold": 1, "rarity": "rare"}}' ;;
2) echo '{"metrics": {"gold": 2, "rarity": "epic"}}' ;;
esac
