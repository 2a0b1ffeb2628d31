// The source of the precompiled header.
//
// The standard headers use many members of std::basic_string, and g++ would instantiate them again at the end of every
// build. Evaluating them here instantiates them once, which takes a tenth off each build.
#include <bits/stdc++.h>
#if __cpp_lib_constexpr_string >= 201907L
template <class _Char> constexpr bool __grader_use_string() {
    _Char __text[40] = {};
    const _Char *__start = __text;
    std::basic_string<_Char> __a(__start, 30), __b(__start), __c(__start, __start + 30), __d(__text, __text + 30);
    std::basic_string<_Char> __e(__a), __f(std::move(__e)), __g(3, _Char()), __h;
    return std::basic_string_view<_Char>(__a).size() == __f.length() && __h.empty() && !*__b.c_str() && !*__c.data();
}
constexpr bool __grader_change_string() {
    std::string __a(30, 'a'), __b = __a + __a + "a" + 'a';
    (__a += __b) += "a";
    __a.append("a", 1).append(1, 'a').assign("a").insert(0, __b).insert(0, "a").erase(0, 1).replace(0, 1, "a");
    __a.resize(100), __a.reserve(200), __a.push_back('a'), __a.swap(__b), __a = __b, __b = __a.substr(1), __b.clear();
    return __a.compare(__b) && __a.begin() != __a.end() && __a[0] == __a.back() && __a.find('a') == 0;
}
static_assert(__grader_use_string<char>() && __grader_use_string<wchar_t>() && __grader_use_string<char8_t>() &&
              __grader_use_string<char16_t>() && __grader_use_string<char32_t>() && __grader_change_string());
#endif
