// The plain search that pcgkit's Sokoban is timed against: breadth first over single moves, with a hash set of states
// and no pruning. Given a file of levels of at most 128 squares, it prints the seconds and each level's fewest moves.

#include <bitset>
#include <chrono>
#include <fstream>
#include <iostream>
#include <string>
#include <unordered_set>
#include <vector>

using Squares = std::bitset<128>;
using Rows = std::vector<std::string>;

struct State {
    Squares boxes;
    int player = 0;

    bool operator==(const State& other) const { return player == other.player && boxes == other.boxes; }
};

struct StateHash {
    size_t operator()(const State& state) const { return std::hash<Squares>()(state.boxes) * 131 + state.player; }
};

// The level must have a wall all around it. Without a solution the result is -1.
int fewest_moves(const Rows& rows) {
    const int width = rows[0].size();
    Squares walls;
    Squares goals;
    State first;
    for (int square = 0; square < width * int(rows.size()); square++) {
        const char tile = rows[square / width][square % width];
        walls[square] = tile == '#';
        goals[square] = tile == '.' || tile == '*' || tile == '+';
        first.boxes[square] = tile == '$' || tile == '*';
        if (tile == '@' || tile == '+') first.player = square;
    }
    std::unordered_set<State, StateHash> seen{first};
    std::vector<State> layer{first};
    for (int moves = 0; !layer.empty(); moves++) {
        std::vector<State> next_layer;
        for (const State& state : layer) {
            if (state.boxes == goals) return moves;
            for (const int step : {-1, 1, -width, width}) {
                State next{state.boxes, state.player + step};
                if (walls[next.player]) continue;
                if (next.boxes[next.player]) {
                    const int behind = next.player + step;
                    if (walls[behind] || next.boxes[behind]) continue;
                    next.boxes.reset(next.player).set(behind);
                }
                if (seen.insert(next).second) next_layer.push_back(next);
            }
        }
        layer.swap(next_layer);
    }
    return -1;
}

int main(int, char** arguments) {
    std::vector<Rows> levels;
    std::ifstream file(arguments[1]);
    for (std::string line; std::getline(file, line);) {
        if (line.empty()) continue;
        if (line[0] == ';') {
            levels.emplace_back();
        } else {
            levels.back().push_back(line);
        }
    }
    const auto start = std::chrono::steady_clock::now();
    std::string answer;
    for (size_t number = 0; number < levels.size(); number++) {
        if (number > 0) answer += ", ";
        answer += '"' + std::to_string(number) + "\": " + std::to_string(fewest_moves(levels[number]));
    }
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << "{\"seconds\": " << seconds.count() << ", \"answer\": {" << answer << "}}\n";
}
