// Reads an ONNX node from the operator that GE makes of it, for projects that have neither protobuf nor a JSON library.
//
// Its attr `attribute` is the JSON {"attribute": [{"name": ..., "type": ..., "i": ...}]}. A field that is zero is left
// out. `f` is mostly text, with six digits, and `s` has C's escapes beneath those of JSON.
#ifndef OPGEN_V1_ONNX_JSON_H
#define OPGEN_V1_ONNX_JSON_H

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <locale>
#include <sstream>

#include "opgen_v1_onnx_node.h"

namespace opgen_v1 {
namespace {
// Takes GE's own output, so it is lenient: commas and colons count as space.
class OnnxJson {
public:
    explicit OnnxJson(const char* text) : at_(text) {}

    // False where the text ends early, or is not of that form.
    bool Read(std::vector<OnnxAttr>& attrs)
    {
        if (!Skip('{') || Scalar() != "attribute" || !Skip('[')) {
            return false;
        }
        while (Skip('{')) {
            attrs.emplace_back();
            while (Until('}')) {
                Field(Scalar(), attrs.back());
            }
        }
        return Skip(']');
    }

private:
    void Field(const std::string& key, OnnxAttr& attr)
    {
        if (key == "name") {
            attr.name = Scalar();
        } else if (key == "type") {
            attr.type = Int(Scalar());
        } else if (key == "i") {
            attr.i = Int(Scalar());
        } else if (key == "f") {
            attr.f = Float(Scalar());
        } else if (key == "s") {
            attr.s = Unescaped(Scalar());
        } else if (key == "ints") {
            List(attr.ints, Int);
        } else if (key == "floats") {
            List(attr.floats, Float);
        } else if (key == "strings") {
            List(attr.strings, [](const std::string& text) { return text; });
        } else {
            Ignore();
        }
    }

    template <typename T, typename Convert>
    void List(std::vector<T>& items, Convert convert)
    {
        for (Skip('['); Until(']');) {
            items.push_back(convert(Scalar()));
        }
    }

    void Ignore()
    {
        int depth = 0;
        do {
            if (Skip('{') || Skip('[')) {
                ++depth;
            } else if (Skip('}') || Skip(']')) {
                --depth;
            } else {
                Scalar();
            }
        } while (depth > 0 && *at_ != '\0');
    }

    bool Skip(char wanted)
    {
        at_ += std::strspn(at_, " \t\r\n,:");
        const bool found = *at_ == wanted;
        at_ += found ? 1 : 0;
        return found;
    }

    bool Until(char closing) { return !Skip(closing) && *at_ != '\0'; }

    // A string's content, or a number or a word as it is written. It always moves on, but for the end of the text.
    std::string Scalar()
    {
        std::string text;
        if (!Skip('"')) {
            for (; *at_ != '\0' && (text.empty() || std::strchr(" \t\r\n,]}", *at_) == nullptr); ++at_) {
                text += *at_;
            }
            return text;
        }
        while (*at_ != '\0' && *at_ != '"') {
            text += Next(at_);
        }
        at_ += *at_ == '"' ? 1 : 0;
        return text;
    }

    // One byte, in JSON's escapes or C's. GE writes \u only for control characters.
    static char Next(const char*& at)
    {
        if (*at != '\\' || at[1] == '\0') {
            return *at++;
        }
        const bool isHex = *++at == 'u';
        if (isHex || (*at >= '0' && *at <= '7')) {
            at += isHex ? 1 : 0;
            std::string digits;
            while (*at != '\0' && digits.size() < (isHex ? 4U : 3U)) {
                digits += *at++;
            }
            return static_cast<char>(std::strtol(digits.c_str(), nullptr, isHex ? 16 : 8));
        }
        const size_t letter = std::string("bfnrt").find(*at++);
        return letter == std::string::npos ? at[-1] : "\b\f\n\r\t"[letter];
    }

    static std::string Unescaped(const std::string& escaped)
    {
        std::string text;
        for (const char* at = escaped.c_str(); *at != '\0';) {
            text += Next(at);
        }
        return text;
    }

    static int64_t Int(const std::string& text) { return std::strtoll(text.c_str(), nullptr, 10); }

    // In a list, GE writes null for what is not finite.
    static float Float(const std::string& text)
    {
        if (text == "inf" || text == "-inf") {
            return text == "inf" ? INFINITY : -INFINITY;
        }
        std::istringstream stream(text);
        stream.imbue(std::locale::classic());
        double value = 0;
        return stream >> value ? static_cast<float>(value) : NAN;
    }

    const char* at_;
};

inline size_t NamesIn(const ge::Operator& source, const char* field)
{
    std::vector<ge::AscendString> names;
    return source.GetAttr(field, names) == ge::GRAPH_SUCCESS ? names.size() : 0;
}

template <void (*Convert)(OnnxNode&)>
domi::Status ParseJsonBy(const ge::Operator& source, ge::Operator& target)
{
    OnnxNode node(target);
    node.inputs = NamesIn(source, "input");
    node.outputs = NamesIn(source, "output");
    ge::AscendString text;
    if (source.GetAttr("attribute", text) == ge::GRAPH_SUCCESS && !OnnxJson(text.GetString()).Read(node.attrs)) {
        node.Refuse("the node's attrs are not in the form that this plugin knows");
    } else {
        Convert(node);
    }
    return node.Result();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ONNX_JSON_H
