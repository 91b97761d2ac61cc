// The three Java files of the user-management scenario, written out from a list of attributes.

const ATTRIBUTES = `Long id, String username, String email, String phone, String passwordHash,
  String displayName, String givenName, String familyName, String avatarUrl, String biography,
  String locale, String timeZone, LocalDate birthDate, String country, String region, String city,
  String street, String postalCode, String company, String jobTitle, Long departmentId,
  Long managerId, Role role, Status status, Boolean emailVerified, Boolean phoneVerified,
  Boolean twoFactorEnabled, Integer failedLogins, Instant lockedUntil, Instant lastLoginAt,
  String lastLoginAddress, Instant passwordChangedAt, Instant createdAt, Instant updatedAt,
  Instant deletedAt, Long createdBy, Long updatedBy, String referralCode, Long version`
  .split(",")
  .map((declaration) => {
    const [type = "", name = ""] = declaration.trim().split(" ");
    const words = name.replace(/[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);
    const suffix = name.charAt(0).toUpperCase() + name.slice(1);
    return { type, name, words, suffix, column: words.replaceAll(" ", "_") };
  });

type Attribute = (typeof ATTRIBUTES)[number];

const IMPORTS = ["java.time.Instant", "java.time.LocalDate", "java.util.Objects"];

function file(name: string, imports: string[], annotation: string, members: string[]) {
  const head = [...IMPORTS, ...imports].map((path) => `import ${path};`).join("\n");
  return `package com.example.user;\n\n${head}\n\n${annotation}\npublic class ${name} {\n${members.join("\n")}}\n`;
}

const accessors = ({ type, name, words, suffix }: Attribute) => `
    /**
     * Returns the ${words} of this user.
     *
     * @return the ${words}, or null if it was never set
     */
    public ${type} get${suffix}() {
        return ${name};
    }

    /**
     * Replaces the ${words} of this user.
     *
     * @param ${name} the new ${words}
     */
    public void set${suffix}(${type} ${name}) {
        this.${name} = ${name};
    }
`;

const column = ({ type, name, words, column }: Attribute) => `
    /** The user's ${words}, as it is stored in the users table. */
    @Column(name = "${column}", nullable = true)
    private ${type} ${name};
`;

const property = ({ type, name, words, column }: Attribute) => `
    /** The user's ${words}, as clients send and receive it. */
    @JsonProperty(value = "${column}", required = false)
    private ${type} ${name};
`;

const change = ({ type, name, words, suffix, column }: Attribute) => `
    /**
     * Changes a user's ${words}, and records who did.
     *
     * @throws NotFoundException if there is no such user
     */
    @Transactional
    public UserDTO change${suffix}(Long userId, ${type} ${name}, Long actorId) {
        User user = users.findById(userId)
                .orElseThrow(() -> new NotFoundException("There is no user " + userId));
        if (user.getStatus() == Status.DISABLED) {
            throw new ConflictException("The ${words} of a disabled user cannot change");
        }
        if (Objects.equals(user.get${suffix}(), ${name})) {
            return mapper.toDto(user);
        }
        audit.record(actorId, userId, "${column}", user.get${suffix}(), ${name});
        user.set${suffix}(${name});
        user.setUpdatedAt(Instant.now());
        return mapper.toDto(users.save(user));
    }
`;

const COLLABORATORS = ["UserRepository users", "UserMapper mapper", "AuditLog audit"];

/** Two beans and a service. Beans outline worst, being nearly all declarations. */
export const JAVA_FILES = {
  "src/entity/User.java": file("User", ["jakarta.persistence.*"], "@Entity", [
    ...ATTRIBUTES.map(column),
    ...ATTRIBUTES.map(accessors),
  ]),
  "src/dto/UserDTO.java": file(
    "UserDTO",
    ["com.fasterxml.jackson.annotation.*"],
    "@JsonIgnoreProperties",
    [...ATTRIBUTES.map(property), ...ATTRIBUTES.map(accessors)],
  ),
  "src/service/UserService.java": file(
    "UserService",
    ["org.springframework.stereotype.Service"],
    "@Service",
    [
      ...COLLABORATORS.map((declaration) => `    private final ${declaration};\n`),
      ...ATTRIBUTES.slice(1, 28).map(change),
    ],
  ),
};
