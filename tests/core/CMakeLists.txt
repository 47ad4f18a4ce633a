ksl_add_c_tests()
