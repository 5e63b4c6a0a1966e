#include "protocol/rpc.h"

#include <gtest/gtest.h>

namespace satin::rpc {
namespace {

Json answer(const std::string& line) {
  const auto reply = respond(line, [](const std::string& method, const Json& params) {
    if (method == "picky") throw std::invalid_argument("no");
    if (method == "broken") throw std::runtime_error("no");
    return params;
  });
  return reply ? Json::parse(*reply) : Json("silence");
}

int code_of(const std::string& line) {
  return answer(line).at("error").at("code");
}

TEST(Rpc, AnswersWithTheSameId) {
  EXPECT_EQ(answer(R"({"jsonrpc":"2.0","id":"a","method":"echo","params":{"x":1}})"
                   "\r\n"),
            Json::parse(R"({"jsonrpc":"2.0","id":"a","result":{"x":1}})"));
  EXPECT_EQ(answer(R"({"jsonrpc":"2.0","id":0,"method":"echo","params":[]})")["result"],
            Json::object());
  EXPECT_EQ(answer(R"({"id":7,"method":"echo"})")["id"], 7);
}

TEST(Rpc, NotificationsAndBlankLinesGetNoAnswer) {
  EXPECT_EQ(answer(R"({"jsonrpc":"2.0","method":"broken"})"), "silence");
  EXPECT_EQ(answer(" \r\n"), "silence");
}

TEST(Rpc, EachFaultHasItsCode) {
  EXPECT_EQ(code_of("{"), -32700);
  EXPECT_EQ(code_of("\"\xFF\""), -32700);
  EXPECT_EQ(code_of("1e999"), -32700);
  EXPECT_EQ(code_of("[]"), -32600);
  EXPECT_EQ(code_of(R"({"jsonrpc":"2.0","id":1,"method":5})"), -32600);
  EXPECT_EQ(code_of(R"({"jsonrpc":"2.0","id":{},"method":"echo"})"), -32600);
  EXPECT_EQ(code_of(R"({"jsonrpc":"2.0","id":1,"method":"echo","params":[1]})"), -32602);
  EXPECT_EQ(code_of(R"({"jsonrpc":"2.0","id":1,"method":"picky"})"), -32602);
  EXPECT_EQ(code_of(R"({"jsonrpc":"2.0","id":1,"method":"broken"})"), -32000);
}

TEST(Rpc, TakesExactly32Levels) {
  const auto nested = [](int levels) {
    return R"({"jsonrpc":"2.0","id":1,"method":"echo","params":{"x":)" +
           std::string(levels - 2, '[') + std::string(levels - 2, ']') + "}}";
  };
  EXPECT_TRUE(answer(nested(32)).contains("result"));
  EXPECT_EQ(code_of(nested(33)), -32001);
  EXPECT_EQ(code_of(std::string(60000, '[')), -32001);
}

}  // namespace
}  // namespace satin::rpc
